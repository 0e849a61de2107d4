import io.netty.channel.*;
import io.netty.handler.codec.http.*;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.RandomAccessFile;

class Netty extends SimpleChannelInboundHandler<FullHttpRequest> {
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) throws Exception {
        serveBad22(request.uri());
        serveOk(context.name());
    }

    void serveBad22(String path) throws Exception {
        new RandomAccessFile("/srv" + path, "r").close();
    }

    void serveOk(String path) throws Exception {
        new RandomAccessFile("/srv" + path, "r").close();
    }

    void trustBad295() throws Exception {
        SslContextBuilder.forClient().trustManager(InsecureTrustManagerFactory.INSTANCE).build();
    }
}
