func readBad416() -> Int {
    let cell = UnsafeMutablePointer<Int>.allocate(capacity: 1)
    cell.deallocate()
    return cell.pointee
}

func deferredOk() -> Int {
    let cell = UnsafeMutablePointer<Int>.allocate(capacity: 1)
    defer { cell.deallocate() }
    cell.pointee = 1
    return cell.pointee
}

func deferredTooBad415(failed: Bool) {
    let cell = UnsafeMutablePointer<Int>.allocate(capacity: 1)
    defer { cell.deallocate() }
    if failed { cell.deallocate() }
}
