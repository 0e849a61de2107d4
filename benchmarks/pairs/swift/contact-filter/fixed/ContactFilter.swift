import CoreData
import SwiftUI

struct ContactFilter: View {
    @Environment(\.managedObjectContext) private var context
    @State private var matches = 0

    var body: some View {
        Text("\(matches) contacts").onOpenURL { link in
            let request = NSFetchRequest<NSManagedObject>(entityName: "Contact")
            request.predicate = visible(in: link.lastPathComponent)
            matches = (try? context.count(for: request)) ?? 0
        }
    }

    private func visible(in company: String) -> NSPredicate {
        NSPredicate(format: "isPrivate == NO AND company == %@", company)
    }
}
