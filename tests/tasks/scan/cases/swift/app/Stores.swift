import FMDB
import GRDB
import SQLite3

final class NoteStore {
    private var db: OpaquePointer?
    private let queue = DatabaseQueue()
    private let files = FileManager.default

    func search(_ term: String) {
        var statement: OpaquePointer?
        let query = """
            SELECT id FROM notes
            WHERE title LIKE '%\(term)%'
            """
        guard sqlite3_prepare_v2(db, query, -1, &statement, nil) == SQLITE_OK else { return }
        sqlite3_finalize(statement)
    }

    func searchBound(_ term: String) {
        var statement: OpaquePointer?
        guard sqlite3_prepare_v2(db, "SELECT id FROM notes WHERE title LIKE ?", -1, &statement, nil) == SQLITE_OK else { return }
        sqlite3_bind_text(statement, 1, term, -1, nil)
        sqlite3_finalize(statement)
    }

    func tagged(_ tag: String) {
        _ = try? queue.read { db in try Row.fetchAll(db, sql: "SELECT * FROM notes WHERE tag = '\(tag)'") }
    }

    func renameOk(_ field: UITextField) throws {
        let title = field.text ?? ""
        try queue.write { db in
            try db.execute(sql: "UPDATE notes SET title = ?", arguments: [title])
            try db.execute(literal: "UPDATE notes SET title = \(title)")
        }
    }

    func renameBad89(_ field: UITextField, in database: FMDatabase) throws {
        try database.executeUpdate(String(format: "UPDATE notes SET title = '%@'", field.text!), values: nil)
    }

    func remove(_ name: String) {
        let folder = files.urls(for: .documentDirectory, in: .userDomainMask)[0]
        try? files.removeItem(at: folder.appendingPathComponent(name))
    }
}
