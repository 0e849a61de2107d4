func mean(of values: [Double]?) -> Double {
    guard let values, !values.isEmpty else { return 0 }
    var total = 0.0
    for value in values { total += value }
    return total / Double(values.count)
}
