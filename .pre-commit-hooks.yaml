- id: waybill
  name: waybill skill check
  description: Stops a commit in which an agent skill, hook or server has a power that waybill.lock lacks.
  language: script
  entry: tools/waybill skill check
  args: [".", "--allow-narrowing"]
  pass_filenames: false
  # Any file may be a script that a skill or a hook runs, and removing one may remove a denial.
  always_run: true
  # A verdict of review exits 0, and its lines must still be seen.
  verbose: true
