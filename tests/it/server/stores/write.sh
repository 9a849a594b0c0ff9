#!/usr/bin/env bash
# Writes the store that later releases must still open: write.sh BINARY. Run it once for each release that changes what
# is stored, and never replace an older release's file.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
url=localhost:18080
"$1" serve --listen 127.0.0.1:18080 --data "$work/data" &
trap 'kill $!; wait; rm -r "$work"' EXIT
curl -fsS --retry 20 --retry-connrefused --retry-delay 1 $url/health

template='{"SheetFile": "cards.csv", "Output": "{{Name}}", "OutputDPI": 10, "Children": [{"Type": "Text", "Source": "{{Name}}"}]}'
framework='{"id": "hero", "attributes": {"hp": {"type": "number", "default": 10}}, "actions": {"hurt": {"set": {"hp": "hp - 1"}}}}'
curl -fsS -X PUT --json "$template" $url/projects/game
curl -fsS -X PUT --data-binary $'Name\nImp\nOrc\n' $url/projects/game/files/cards.csv
curl -fsS -X PUT --data-binary "$framework" $url/projects/game/files/frameworks/hero.json
curl -fsS -X PUT $url/projects/game/webhook
curl -fsS -X POST "$url/projects/game/render?snapshot=printed&wait=60"

campaign=$(curl -fsS --json '{"project": "game"}' $url/campaigns)
table=$url/campaigns/$(jq -r .id <<<"$campaign")
gm="Authorization: Bearer $(jq -r .token <<<"$campaign")"
hero=$(curl -fsS -H "$gm" --json '{"framework": "hero"}' "$table/elements" | jq -r .id)
curl -fsS -H "$gm" -X POST "$table/elements/$hero/actions/hurt"
# The test finds its way into the campaign through this file.
jq --arg hero "$hero" '{id, token, $hero}' <<<"$campaign" |
    curl -fsS -X PUT --data-binary @- $url/projects/game/files/campaign.txt

"$1" backup --data "$work/data" "$work/copy.db"
gzip -9n <"$work/copy.db" >"$here/$(curl -fsS $url/health | jq -r .version).db.gz"
