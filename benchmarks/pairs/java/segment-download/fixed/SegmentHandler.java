package com.example.media;

import io.netty.channel.*;
import io.netty.handler.codec.http.*;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

public class SegmentHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
        QueryStringDecoder query = new QueryStringDecoder(request.uri());
        String player = query.parameters().getOrDefault("player", List.of("web")).get(0);
        HttpHeaders headers = new DefaultHttpHeaders(false);
        headers.set("X-Player", URLEncoder.encode(player, StandardCharsets.UTF_8));
        headers.setInt(HttpHeaderNames.CONTENT_LENGTH, 0);
        ctx.write(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, headers));
        ctx.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
    }
}
