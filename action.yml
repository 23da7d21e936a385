name: waybill skill review
description: Fails a change that gives an agent skill, hook or server a new power, and shows the lines to read.
branding:
  icon: clipboard
  color: blue

inputs:
  path:
    description: The folder that holds the skills and the agent configuration.
    default: .
  base:
    description: >-
      The commit to compare with. By default it is the base of the pull request. On any other event
      the folder is checked against its waybill.lock.
    default: ""
  fail-on:
    description: "`drift` or `review`. By default the policy in waybill.json decides."
    default: ""
  allow-narrowing:
    description: Pass a change in which capabilities were only lost.
    default: "true"
  allow-approved:
    description: Pass a gain that `waybill skill approve` has put into the lock with a reason.
    default: "true"
  upload-sarif:
    description: "Send the findings to code scanning. Needs `security-events: write` and `actions: read`."
    default: "false"

outputs:
  exit-code:
    description: 0 when the change passes, 1 when it does not, and 2 when it could not be judged.
    value: ${{ steps.review.outputs.exit-code }}
  markdown-file:
    description: The job summary, as a file that a later step can post as a comment.
    value: ${{ steps.review.outputs.markdown-file }}
  sarif-file:
    description: The findings as SARIF.
    value: ${{ steps.review.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: review
      name: Review the change
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action"'
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW_NARROWING: ${{ inputs.allow-narrowing }}
        INPUT_ALLOW_APPROVED: ${{ inputs.allow-approved }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
    - name: Upload the findings
      if: inputs.upload-sarif == 'true' && steps.review.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.review.outputs.sarif-file }}
        category: waybill
    - name: Pass or fail
      shell: bash
      run: exit "${EXIT_CODE:-2}"
      env:
        EXIT_CODE: ${{ steps.review.outputs.exit-code }}
