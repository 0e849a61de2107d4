import Foundation

struct Repository {
    let path: String

    func commits(by author: String) throws -> String {
        let process = Process()
        let output = Pipe()
        process.currentDirectoryURL = URL(fileURLWithPath: path)
        process.executableURL = URL(fileURLWithPath: "/usr/bin/git")
        process.arguments = ["log", "--oneline", "-F", "-n", "20", "--author=" + author]
        process.standardOutput = output
        try process.run()
        let data = output.fileHandleForReading.readDataToEndOfFile()
        process.waitUntilExit()
        return String(decoding: data, as: UTF8.self)
    }
}
