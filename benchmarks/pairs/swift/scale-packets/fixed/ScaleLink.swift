import CoreBluetooth

final class ScaleLink: NSObject, CBPeripheralDelegate {
    private let capacity = 20
    var onSample: (([UInt8]) -> Void)?

    func peripheral(_ peripheral: CBPeripheral, didUpdateValueFor characteristic: CBCharacteristic, error: Error?) {
        guard error == nil, let packet = characteristic.value else { return }
        let buffer = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
        defer { buffer.deallocate() }
        buffer.initialize(repeating: 0, count: capacity)

        packet.copyBytes(to: buffer, count: min(packet.count, capacity))
        onSample?(Array(UnsafeBufferPointer(start: buffer, count: capacity)))
    }
}
