name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    name: Race tests, cluster tests, lint and docs
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.11.4
          terraform_wrapper: false
      # .ci/run installs the cluster's programs and Terragrunt with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  cli:
    name: ${{ matrix.cli }} ${{ matrix.version }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { cli: terraform, version: 1.15.5 }
          - { cli: tofu, version: 1.11.5 }
    env:
      TF_ACC_TERRAFORM_PATH: ${{ matrix.cli }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - if: matrix.cli == 'terraform'
        uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ matrix.version }}
          terraform_wrapper: false
      - if: matrix.cli == 'tofu'
        uses: opentofu/setup-opentofu@v1
        with:
          tofu_version: ${{ matrix.version }}
          tofu_wrapper: false
      - run: make test demo

  action:
    name: The action
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.11.4
      - run: go build -o "$RUNNER_TEMP/plugins/example.com/demo/toy/1.0.0/linux_amd64/terraform-provider-toy" ./internal/dev/demo/toy
      - uses: ./
        with:
          working-directory: examples/demo-exec
          providers: example.com/demo/toy
          rules: rules.hcl
          report: waits.jsonl
          command: |
            mkdir cloud
            terraform init -plugin-dir="$RUNNER_TEMP/plugins"
            terraform apply -auto-approve
      - run: terraform-provider-settle report examples/demo-exec/waits.jsonl | grep toy-role-not-visible
