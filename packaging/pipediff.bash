# Completion for bash. pipediff itself says what can follow; where it says nothing, bash completes file names.
# shellcheck shell=bash
_pipediff() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace; fi
}
complete -o default -F _pipediff pipediff
