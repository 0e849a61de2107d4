import GRDB

struct ParcelStore {
    let pool: DatabasePool

    func annotate(_ id: Int, with text: String) async throws {
        try await pool.write { db in
            try db.execute(sql: "UPDATE parcel SET note = '\(text)' WHERE id = \(id)")
        }
    }
}
