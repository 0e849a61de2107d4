import Vapor

struct SplitController: RouteCollection {
    struct Bill: Content {
        let cents: UInt32
        let diners: UInt32
    }

    func boot(routes: RoutesBuilder) throws {
        routes.post("split") { req throws -> [String: UInt32] in
            let bill = try req.content.decode(Bill.self)
            return shares(of: bill.cents, among: bill.diners)
        }
    }

    private func shares(of total: UInt32, among people: UInt32) -> [String: UInt32] {
        ["each": total / people, "left": total % people]
    }
}
