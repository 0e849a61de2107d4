func countBad674(from n: Int) -> Int { return 1 + countBad674(from: n - 1) }
func countOk(from n: Int) -> Int { return n == 0 ? 0 : 1 + countOk(from: n - 1) }
