# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Bash completion for hgm. Where it offers nothing, bash offers files.

_hgm() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if [[ $word == = ]]; then # bash splits --option=value in three
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $option in
  --layout) choices='plain colmap opensfm odm openmvs cvat' ;;
  --structure) choices='regions flat tree bayes hcrf hmgm' ;;
  --solver) choices='icm bp trws expansion swap gibbs' ;;
  --recipe | --model | -m)
    choices='adapt drf logistic mcrf mrf street yang2011-meanshift yang2011-watershed'
    [[ $option == --recipe ]] || choices=street
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -W "$choices" -- "$word")
    return
    ;;
  *)
    if ((COMP_CWORD == 1)); then
      choices='label train eval info --help --version'
    elif [[ $word == -* ]]; then
      choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- ' --[a-z-]+' | sort -u)
    fi
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _hgm hgm
