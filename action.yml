name: Settle
description: Run Terraform or OpenTofu with retries for known transient errors.
branding:
  icon: refresh-cw
  color: green

inputs:
  command:
    description: The Bash script to run under exec, such as "terraform apply tfplan". Without it, the binary is only put on PATH.
  working-directory:
    description: Where the command runs. The rules and report files are relative to it.
    default: .
  providers:
    description: Further providers to cover, separated by commas or white space.
  rules:
    description: A file with a retry block.
  enable:
    description: Rules and families to switch on, separated by commas or white space.
  disable:
    description: Rules and families to switch off, separated by commas or white space.
  report:
    description: A file to append a line of JSON to for each wait.

# Inputs reach the scripts only as environment variables, so none can alter a script.
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        if [[ $RUNNER_OS != Linux && $RUNNER_OS != macOS ]]; then
          echo "::error::Settle's exec runs only on Linux and macOS."
          exit 1
        fi
        cd "$GITHUB_ACTION_PATH"
        hash=$(command -v sha256sum || command -v shasum)
        sum=$(find go.mod go.sum main.go internal provider retry -type f -exec "$hash" {} + | LC_ALL=C sort | "$hash" | cut -c 1-32)
        dir=$RUNNER_TEMP/settle-$sum
        {
          echo "key=settle-$RUNNER_OS-$RUNNER_ARCH-$sum"
          echo "dir=$dir"
          [[ -x $dir/terraform-provider-settle ]] && echo "built=true"
          command -v go >/dev/null && echo "go=true"
        } >>"$GITHUB_OUTPUT"
        echo "$dir" >>"$GITHUB_PATH"

    - id: cache
      if: steps.source.outputs.built != 'true'
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.dir }}

    # A job's own Go stays in place, and fetches a newer toolchain if go.mod needs one.
    - if: steps.source.outputs.built != 'true' && steps.cache.outputs.cache-hit != 'true' && steps.source.outputs.go != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - id: build
      if: steps.source.outputs.built != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        SETTLE_DIR: ${{ steps.source.outputs.dir }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        unset GOOS GOARCH GOFLAGS
        CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off go build -buildvcs=false -ldflags "-s -w" -o "$SETTLE_DIR/terraform-provider-settle" .

    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.dir }}

    - if: inputs.command != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_COMMAND: ${{ inputs.command }}
        ACTION_PROVIDERS: ${{ inputs.providers }}
        ACTION_RULES: ${{ inputs.rules }}
        ACTION_ENABLE: ${{ inputs.enable }}
        ACTION_DISABLE: ${{ inputs.disable }}
        ACTION_REPORT: ${{ inputs.report }}
      run: |
        set -f
        flags=(--rules="$ACTION_RULES" --enable="$ACTION_ENABLE" --disable="$ACTION_DISABLE" --report="$ACTION_REPORT")
        for provider in ${ACTION_PROVIDERS//,/ }; do
          flags+=(--provider="$provider")
        done
        exec terraform-provider-settle exec "${flags[@]}" -- bash --noprofile --norc -eo pipefail -c -- "$ACTION_COMMAND"
