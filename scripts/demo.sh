#!/usr/bin/env bash
# A tour of the program, on the synthetic bike orders.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/demo
model=build/demo/bikes.json
program=${CONET_PROGRAM:-build/release/conet}

step() {
  printf '\n# %s\n$ conet %s\n' "$1" "${*:2}"
  "$program" "${@:2}" 2>&1
}

step "Learn from 4,000 synthetic orders of electric bikes, under the maker's catalogue." \
  learn examples/bikes/orders.csv --constraints examples/bikes/catalogue.txt -o "$model"
step "One choice informs every attribute." \
  complete "$model" child_seat=yes --why
step "A road bike, with runners-up." \
  complete "$model" line=road size=L --top 3
step "The Forward Sweep follows the net's rules, and can name the rule behind each value." \
  complete "$model" line=cargo --method sweep --why
step "The rules behind two of those values." \
  show "$model" | awk -v RS= -v ORS='\n\n' '/^#|^(motor|battery) /'
step "What is likely, and what can still be built." \
  recommend "$model" frame=carbon
step "Choices that cannot go together get a conflict and repairs." \
  complete "$model" size=M frame=carbon child_seat=yes || (($? == 1))

printf '\nAll the rules:      %s show %s\n' "$program" "$model"
printf 'Try it on a page:   %s serve %s\n' "$program" "$model"
echo "                    and open http://127.0.0.1:8080/"
