package com.example.media;

import io.netty.buffer.ByteBuf;
import io.netty.channel.*;

public class PlaylistHandler extends SimpleChannelInboundHandler<ByteBuf> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, ByteBuf frame) {
        int tracks = tracksIn(frame, 0);
        ctx.writeAndFlush(ctx.alloc().buffer(4).writeInt(tracks));
    }

    private int tracksIn(ByteBuf frame, int level) {
        if (level > 16) {
            throw new IllegalArgumentException("bad playlist");
        }
        int tracks = 0;
        while (frame.isReadable()) {
            byte kind = frame.readByte();
            if (kind == 0) {
                break;
            }
            tracks += kind == 1 ? tracksIn(frame, level + 1) : 1;
        }
        return tracks;
    }
}
