import GRDB

struct ParcelStore {
    let pool: DatabasePool

    func annotate(_ id: Int, with text: String) async throws {
        try await pool.write { db in
            try db.execute(literal: "UPDATE parcel SET note = \(text) WHERE id = \(id)")
        }
    }
}
