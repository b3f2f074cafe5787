# What `cmake --install` installs. pipediff finds its parts from bin/, so the folders are fixed and the whole can move.
install(TARGETS pipediff DESTINATION bin)
install(TARGETS pipediff-worker DESTINATION libexec/pipediff)
install(FILES $<TARGET_FILE_DIR:pipediff-worker>/llvm.txt DESTINATION libexec/pipediff)
if(TARGET pipediff-counter)
  install(TARGETS pipediff-counter DESTINATION libexec/pipediff)
endif()

install(DIRECTORY baselines corpus DESTINATION share/pipediff)
install(DIRECTORY harness/model harness/valgrind harness/worker DESTINATION share/pipediff/harness
  PATTERN COPYING EXCLUDE PATTERN .clang-tidy EXCLUDE)
install(FILES reports/report.schema.json DESTINATION share/pipediff)

# Writes `file` and `file`.gz in the build folder, from what a command prints.
function(add_printed_file file)
  add_custom_command(OUTPUT ${file}.gz COMMAND ${ARGN} > ${file} COMMAND gzip -9nkf ${file} BYPRODUCTS ${file}
    DEPENDS pipediff VERBATIM)
  add_custom_target(print-${file} ALL DEPENDS ${file}.gz)
endfunction()

add_printed_file(pipediff.1 pipediff --man)
install(FILES ${CMAKE_BINARY_DIR}/pipediff.1.gz DESTINATION share/man/man1)
install(FILES packaging/pipediff.bash DESTINATION share/bash-completion/completions RENAME pipediff)
install(FILES packaging/pipediff.zsh DESTINATION share/zsh/vendor-completions RENAME _pipediff)

# Makes the command pipediff-`script`. `defaults` stand in for those that lie in a checkout.
function(install_script script defaults)
  configure_file(packaging/launcher.in launchers/pipediff-${script} @ONLY)
  install(PROGRAMS ${CMAKE_BINARY_DIR}/launchers/pipediff-${script} DESTINATION bin)
  install(PROGRAMS scripts/${script} DESTINATION share/pipediff/scripts)
  file(CREATE_LINK pipediff.1.gz ${CMAKE_BINARY_DIR}/launchers/pipediff-${script}.1.gz SYMBOLIC)
  install(FILES ${CMAKE_BINARY_DIR}/launchers/pipediff-${script}.1.gz DESTINATION share/man/man1)
endfunction()

install_script(nightly "--source . --reports reports/nightly")
install_script(cluster "")
install(DIRECTORY scripts/night DESTINATION share/pipediff/scripts PATTERN __pycache__ EXCLUDE)

install(FILES README.md CHANGELOG.md packaging/copyright DESTINATION share/doc/pipediff)
install(DIRECTORY docs DESTINATION share/doc/pipediff)
# These libraries are compiled in, and their licences ask that their notices go along.
foreach(package libcereal-dev libcli11-dev libdtl-dev libsqlitecpp-dev libtomlplusplus-dev nlohmann-json3-dev valgrind)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/pipediff/third-party RENAME ${package}.txt
    OPTIONAL)
endforeach()
# A Debian package points to the system's copies of these instead.
install(FILES LICENSE DESTINATION share/doc/pipediff COMPONENT licences)
install(FILES harness/valgrind/COPYING DESTINATION share/pipediff/harness/valgrind COMPONENT licences)
