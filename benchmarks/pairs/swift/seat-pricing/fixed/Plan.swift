struct Plan {
    static let team = Plan(centsPerSeat: 14_400, minimumSeats: 3)

    let centsPerSeat: Int
    let minimumSeats: Int

    func annualCents(seats: Int) -> Int? {
        guard seats >= minimumSeats else { return nil }
        let result = seats.multipliedReportingOverflow(by: centsPerSeat)
        return result.overflow ? nil : result.partialValue
    }
}
