import Vapor

struct ParcelNote: Content {
    let parcel: Int
    let text: String
}

func parcelRoutes(_ app: Application, store: ParcelStore) {
    app.post("parcels", "notes") { req async throws -> HTTPStatus in
        let note = try req.content.decode(ParcelNote.self)
        try await store.annotate(note.parcel, with: note.text)
        return .noContent
    }
}
