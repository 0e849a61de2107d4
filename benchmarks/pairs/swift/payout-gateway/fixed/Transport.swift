import NIOSSL

enum Transport {
    static func gateway() -> TLSConfiguration {
        var tls = TLSConfiguration.makeClientConfiguration()
        tls.minimumTLSVersion = .tlsv12
        tls.trustRoots = .file("/etc/payouts/gateway-ca.pem")
        return tls
    }
}
