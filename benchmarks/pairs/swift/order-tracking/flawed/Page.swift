import Vapor

struct Page {
    let heading: String
    let detail: String

    func response() -> Response {
        let html = """
        <!doctype html>
        <h1>\(heading)</h1>
        <p>\(detail)</p>
        """
        return Response(headers: ["Content-Type": "text/html; charset=utf-8"], body: .init(string: html))
    }
}
