func defaultBad798(given: String?) -> String {
    let authToken = given ?? "c2VjcmV0LXRva2VuLTQy9x7"
    return authToken
}

func comparedBad798(password: String) -> Bool { return password == "0pen-sesame!" }
func emptyOk(password: String) -> Bool { return password == "" }
