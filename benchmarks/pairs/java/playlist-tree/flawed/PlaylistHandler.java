package com.example.media;

import io.netty.buffer.ByteBuf;
import io.netty.channel.*;

public class PlaylistHandler extends SimpleChannelInboundHandler<ByteBuf> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, ByteBuf frame) {
        int tracks = tracksIn(frame);
        ctx.writeAndFlush(ctx.alloc().buffer(4).writeInt(tracks));
    }

    private int tracksIn(ByteBuf frame) {
        int tracks = 0;
        while (frame.isReadable()) {
            byte kind = frame.readByte();
            if (kind == 0) {
                break;
            }
            tracks += kind == 1 ? tracksIn(frame) : 1;
        }
        return tracks;
    }
}
