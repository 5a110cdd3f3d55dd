#!/usr/bin/env bash
# Runs `tools/lab check` on each lab that has a note. Succeeds when there is one, and all are done.
set -u
cd "$(dirname "$0")/.." || exit
summary=${GITHUB_STEP_SUMMARY:-/dev/null}

started=0 finished=0
for folder in labs/[0-9][0-9]-*; do
    number=${folder:5:2}
    [ -e "notes/$number.md" ] || continue
    echo "::group::${folder#labs/}"
    state='not yet'
    bash tools/lab check "$number" 2>&1 && state='done' finished=$((finished + 1))
    started=$((started + 1))
    echo "::endgroup::"
    echo "- ${folder#labs/}: $state" | tee -a "$summary"
done
printf '\n%s of %s started labs are done here. %s\n' $finished $started \
    "Marks come from the notes, as recorded on your own machine." | tee -a "$summary"
[ $started -gt 0 ] && [ $finished = $started ]
