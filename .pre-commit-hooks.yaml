- id: poem-scan
  name: poem scan
  description: Analyse the whole C, C++, Java or Swift project, and report the flaws that pass through the commit.
  entry: poem scan --hook
  language: python
  files: (?i)\.(c|h|cc|cpp|cxx|hh|hpp|hxx|java|swift)$
  require_serial: true # poem uses every core itself
