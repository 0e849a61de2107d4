import Foundation

struct Repository {
    let path: String

    func commits(by author: String) throws -> String {
        let process = Process()
        let output = Pipe()
        process.currentDirectoryURL = URL(fileURLWithPath: path)
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", "git log --oneline -F --author='" + author + "' | head -20"]
        process.standardOutput = output
        try process.run()
        let data = output.fileHandleForReading.readDataToEndOfFile()
        process.waitUntilExit()
        return String(decoding: data, as: UTF8.self)
    }
}
