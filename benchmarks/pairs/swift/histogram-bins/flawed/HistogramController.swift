import Vapor

struct HistogramController {
    struct Job: Content {
        let bins: Int
        let values: [UInt16]
    }

    func create(req: Request) throws -> [Int] {
        let job = try req.content.decode(Job.self)
        guard job.bins > 0 else { throw Abort(.badRequest) }
        return tally(job.values, into: job.bins)
    }

    private func tally(_ values: [UInt16], into bins: Int) -> [Int] {
        var counts = [Int](repeating: 0, count: bins)
        for value in values {
            counts[Int(value) % bins] += 1
        }
        return counts
    }
}
