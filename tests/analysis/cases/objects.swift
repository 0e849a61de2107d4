struct Point {
    var x = 0 // stores initial
    var y: Int
    var shifted: Int {
        get { y } // sees y
        set { y = newValue } // stores y
    }
}

func bump(_ value: inout Int) {
    value = 1 // stores bumped
}

func propertiesAreToldApart() -> Int {
    var point = Point(y: 1)
    point.shifted = 2
    let moved = point.shifted
    return point.x // sees initial
}

func anInoutArgumentIsWritten() -> Int {
    var count = 0 // stores zero
    bump(&count)
    return count // sees bumped
}

func aStructIsCopied() -> Int {
    let first = Point(y: 1) // stores one
    var second = first
    second.y = 2 // stores two
    return first.y // sees one
}

func aClosureWritesWhatItCaptures() -> Int {
    var total = 0
    let add = {
        total = 1 // stores added
    }
    add()
    return total // sees added
}

func aDeferredBlockRunsLast(stop: Bool) {
    var state = 0 // stores start
    defer {
        print(state) // sees start end
    }
    guard !stop else { return }
    state = 1 // stores end
}
