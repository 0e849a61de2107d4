import Foundation
#if canImport(FoundationXML)
import FoundationXML
#endif
import Vapor

struct HoursController {
    let branches: XMLDocument

    func show(req: Request) throws -> [String] {
        let town = try req.query.get(String.self, at: "town")
        return try hours(in: town).compactMap(\.stringValue)
    }

    private func hours(in town: String) throws -> [XMLNode] {
        try branches.nodes(forXPath: "/branches/branch")
            .compactMap { $0 as? XMLElement }
            .filter { $0.attribute(forName: "town")?.stringValue == town }
            .flatMap { $0.elements(forName: "hours") }
    }
}
