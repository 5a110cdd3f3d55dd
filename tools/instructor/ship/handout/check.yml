# Checks each lab that has a note, at every push.
name: Check the labs

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    if: ${{ !github.event.repository.is_template }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - name: Install the cache simulator
        run: sudo apt-get update -qq && sudo apt-get install -y -qq --no-install-recommends valgrind
      - name: Check the labs that have a note
        run: bash .github/check.sh
