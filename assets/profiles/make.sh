#!/usr/bin/env bash
# Makes swop.icc again. It needs Debian's argyll and icc-profiles-free.
set -euo pipefail
cd "$(dirname "$0")"

# -bn and -nc leave out the table from colours to inks and the measurements, which reading a picture does not need.
colprof -qm -bn -nc -l300 -D "SWOP, grade 3 coated paper" \
    -C "Made for Deckpress from the characterization data of ANSI/CGATS/SWOP TR 003-2007" \
    -O swop.icc /usr/share/color/icc/TR003
