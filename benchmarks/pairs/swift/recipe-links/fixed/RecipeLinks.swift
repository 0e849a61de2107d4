import GRDB
import SwiftUI

struct RecipeLinks: View {
    let queue: DatabaseQueue
    @State private var titles: [String] = []

    var body: some View {
        List(titles, id: \.self) { Text($0) }
            .onOpenURL { link in
                titles = (try? recipes(tagged: link.lastPathComponent)) ?? []
            }
    }

    private func recipes(tagged tag: String) throws -> [String] {
        try queue.read { db in
            try String.fetchAll(db, sql: "SELECT title FROM recipe WHERE tag = ?", arguments: [tag])
        }
    }
}
