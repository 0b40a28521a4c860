name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag archpolicy-ci .ci
      - run: docker run --rm --volume "$PWD:/archpolicy" archpolicy-ci /archpolicy/.ci/run
