import Foundation

func descriptorBad772(path: String, skip: Bool) {
    let descriptor = open(path, O_RDONLY)
    guard descriptor >= 0 else { return }
    if skip { return }
    close(descriptor)
}

func descriptorOk(path: String, skip: Bool) {
    let descriptor = open(path, O_RDONLY)
    guard descriptor >= 0 else { return }
    defer { close(descriptor) }
    if skip { return }
    fsync(descriptor)
}

func bufferBad401() -> Int {
    let cell = UnsafeMutablePointer<Int>.allocate(capacity: 1)
    cell.initialize(to: 1)
    return cell.pointee
}

func streamOk(path: String) {
    guard let stream = fopen(path, "r") else { return }
    fgetc(stream)
    fclose(stream)
}
