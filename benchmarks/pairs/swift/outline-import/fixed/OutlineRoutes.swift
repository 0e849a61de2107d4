import Foundation
#if canImport(FoundationXML)
import FoundationXML
#endif
import Vapor

func outlineRoutes(_ app: Application) {
    app.on(.POST, "outlines", body: .collect(maxSize: "256kb")) { req throws -> [String] in
        guard let xml = req.body.string else {
            throw Abort(.badRequest)
        }
        let document = try XMLDocument(xmlString: xml, options: [.nodeLoadExternalEntitiesNever])
        let titles = try document.nodes(forXPath: "/outline/section/title")
        return titles.compactMap { $0.stringValue }
    }
}
