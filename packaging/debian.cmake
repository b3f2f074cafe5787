# The Debian package that `cpack` makes.
set(CPACK_PACKAGE_CONTACT "The pipediff contributors <pipediff@example.org>" CACHE STRING "Who maintains the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differential testing of LLVM pipelines")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"pipediff runs every module of a corpus through a baseline and a candidate LLVM
pipeline. It tells what changed in the code, which pass did it, what that costs
in compile time, and whether the cost is real or noise.")

set(llvm ${PIPEDIFF_LLVM_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These also bring libLLVM, which dpkg-shlibdeps does not always trace through the worker's run path.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, lld-${llvm}, llvm-${llvm}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
  duktape-dev googletest libclang-rt-${llvm}-dev libstb-dev libxxhash-dev  # The shipped suites.
  cmake g++ libboost-dev libcereal-dev libfmt-dev ninja-build  # The worker for another LLVM.
  git python3 valgrind)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "cargo, clang-19, csmith, libcsmith-dev, lld-19, llvm-19-dev, python3-cryptography, python3-distributed")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_BINARY_DIR} pipediff Unspecified / ${CMAKE_BINARY_DIR} pipediff debian /)
set(CPACK_VERBATIM_VARIABLES ON)

string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
add_printed_file(changelog printf "pipediff (%s) unstable\\073 urgency=medium\\n\\n  * See CHANGELOG.md.\\n\\n -- %s  %s\\n"
  ${PROJECT_VERSION} ${CPACK_PACKAGE_CONTACT} ${today})
install(FILES ${CMAKE_BINARY_DIR}/changelog.gz DESTINATION share/doc/pipediff COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES packaging/lintian-overrides DESTINATION share/lintian/overrides RENAME pipediff
  COMPONENT debian EXCLUDE_FROM_ALL)

include(CPack)
