import Foundation

typealias Answer = (URLSession.AuthChallengeDisposition, URLCredential?) -> Void

func answerBad295(challenge: URLAuthenticationChallenge, done: Answer) {
    done(.useCredential, URLCredential(trust: challenge.protectionSpace.serverTrust!))
}

func answerOk(challenge: URLAuthenticationChallenge, done: Answer) {
    guard let trust = challenge.protectionSpace.serverTrust, SecTrustEvaluateWithError(trust, nil) else {
        return done(.cancelAuthenticationChallenge, nil)
    }
    done(.useCredential, URLCredential(trust: trust))
}
