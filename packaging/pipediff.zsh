#compdef pipediff
# pipediff itself says what can follow; where it says nothing, zsh completes file names.
local -a offers
offers=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compset -P 1 '--*='
if (( $#offers )); then
  compadd -S '' -- ${(M)offers:#*=}
  compadd -- ${offers:#*=}
else
  _files
fi
