import Foundation

struct Shell {
    static func run(_ line: String) throws {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", line]
        try process.run()
    }

    static func launch(_ program: String, _ arguments: [String]) throws {
        let process = Process()
        process.launchPath = program
        process.arguments = arguments
        try process.run()
    }
}

func pingBad78() throws {
    try Shell.run("ping -c 1 \(CommandLine.arguments[1])")
}

func pingOk() throws {
    let process = Process()
    process.executableURL = URL(fileURLWithPath: "/sbin/ping")
    process.arguments = ["-c", "1", CommandLine.arguments[1]]
    try process.run()
}

func pingCheckedOk() throws {
    guard let host = readLine(), host.range(of: "^[a-z0-9.]+$", options: .regularExpression) != nil else { return }
    try Shell.run("ping -c 1 \(host)")
}

func pingByCharactersOk() throws {
    guard let host = readLine(), host.rangeOfCharacter(from: CharacterSet.alphanumerics.inverted) == nil else { return }
    try Shell.run("ping -c 1 \(host)")
}

func archiveBad78() throws {
    guard let folder = ProcessInfo.processInfo.environment["FOLDER"] else { return }
    try Shell.launch("/bin/bash", ["-c", "tar czf backup.tgz " + folder])
}

func archiveOk() throws {
    guard let folder = ProcessInfo.processInfo.environment["FOLDER"] else { return }
    try Shell.launch("/usr/bin/tar", ["czf", "backup.tgz", "--", folder])
}

func countOk() throws {
    try Shell.launch("/bin/sh", ["-c", "wc -l \"$1\"", "sh", CommandLine.arguments[1]])
}

func eachBad78() {
    CommandLine.arguments.dropFirst().forEach { name in system("open " + name) }
}

func calculateBad94() -> Any? {
    NSExpression(format: readLine() ?? "0").expressionValue(with: nil, context: nil)
}

func calculateOk() -> Any? {
    guard let number = Double(readLine() ?? "") else { return nil }
    return NSExpression(format: "\(number) * 2").expressionValue(with: nil, context: nil)
}
