import Foundation

struct Waveform {
    private let window = 256

    private func recycle(_ samples: UnsafeMutablePointer<Float>) {
        samples.deinitialize(count: window)
        samples.deallocate()
    }

    func peak(of input: [Float]) -> Float {
        let samples = UnsafeMutablePointer<Float>.allocate(capacity: window)
        samples.initialize(repeating: 0, count: window)
        for (i, value) in input.prefix(window).enumerated() {
            samples[i] = abs(value)
        }
        var top = 0
        for i in 1..<window where samples[i] > samples[top] {
            top = i
        }
        recycle(samples)
        return samples[top]
    }
}
