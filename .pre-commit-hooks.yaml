- id: poem-scan
  name: poem scan
  description: Flag C, Java and Swift functions that look like vulnerable ones.
  entry: poem scan
  language: python
  files: (?i)\.(c|h|java|swift)$
  require_serial: true # poem uses every core itself
