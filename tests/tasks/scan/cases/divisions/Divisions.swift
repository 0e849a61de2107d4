func defaultBad369(total: Int, parts: Int?) -> Int {
    let divisor = parts ?? 0
    return total / divisor
}

func guardedOk(total: Int, parts: Int?) -> Int {
    let divisor = parts ?? 0
    guard divisor != 0 else { return 0 }
    return total / divisor
}

func requiredOk(total: Int, parts: Int?) -> Int {
    let divisor = parts ?? 0
    precondition(divisor != 0)
    return total / divisor
}
