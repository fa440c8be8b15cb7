# The tour that ./run demo gives. Usage: demo.sh PROGRAMS_FOLDER PICTURES_FOLDER
set -eu
programs=$1
pictures=$2
wordnet=$(sed -n 's/^SEMSPACE_WORDNET_DIR:PATH=//p' "$programs/../CMakeCache.txt")

show() {
  printf '\n======== %s (examples/%s.cpp)\n\n' "$1" "$2"
  program=$2
  shift 2
  "$programs/$program" "$@"
}

show "Hidden facts found again, and common sense by SVD" common_sense --pictures "$pictures"
show "Word vectors from WordNet's glosses" words --wordnet "$wordnet" --pictures "$pictures"
show "Hypervectors" hypervectors
show "The mammals in the Poincaré ball" hierarchy --pictures "$pictures"
show "Three spaces on one index" animals

printf '\nThe pictures, which any browser opens:\n'
ls "$PWD/$pictures"/*.svg
printf '\nEach program in %s takes your own files: try --help.\n' "$programs"
