func neverSetBad476() -> Int {
    var count: Int?
    return count!
}

func oneSideBad476(wanted: Bool) -> Int {
    var count: Int? = nil
    if wanted { count = 0 }
    return count!
}

func testedBad476(count: Int?) -> Int {
    if count == nil { return count! }
    return 0
}

func testedOk(count: Int?) -> Int {
    guard count != nil else { return 0 }
    return count!
}

func chainedOk() -> Int {
    let text: String? = nil
    return text?.count ?? 0
}

func parsedBad476(text: String) -> Int { return Int(text)! }

func parsedLiteralOk() -> Int { return Int("12")! }
