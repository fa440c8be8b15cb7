#!/bin/sh
# The examples keep their inputs, and ignore no option. Usage: examples.sh PROGRAMS_FOLDER
set -eu
programs=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

refuses() { # part of the message, program, arguments...
  message=$1
  program=$2
  shift 2
  if "$programs/$program" "$@" >output 2>&1 || ! grep -q -e "$message" output; then
    echo "$program $* should fail with: $message"
    cat output
    exit 1
  fi
}

printf 'child,parent\ndog,mammal\ncat,mammal\nmammal,animal\n' >mine.csv
cp mine.csv original.csv
ln -s mine.csv link.csv
refuses 'would overwrite' hierarchy mine.csv --save mine.csv
refuses 'would overwrite' hierarchy mine.csv --save link.csv
refuses 'would overwrite' hierarchy link.csv --save "$work/mine.csv"
cmp mine.csv original.csv

"$programs/hierarchy" mine.csv --save ball.semspace >/dev/null
"$programs/hierarchy" --load ball.semspace >/dev/null
refuses 'cannot be used with' hierarchy --load ball.semspace mine.csv
refuses 'cannot be used with' hierarchy --load ball.semspace -d 3

"$programs/common_sense" --concept Africa --hide 0 >output
grep -q 'No axis touches Africa' output
