package com.example.video;

import jakarta.servlet.http.*;
import java.io.IOException;

public class TranscodeServlet extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String preset = req.getParameter("preset");
        if (preset == null || !preset.matches("fast|medium|slow")) {
            resp.sendError(400);
            return;
        }
        resp.setStatus(new Transcoder(preset).run() == 0 ? 204 : 500);
    }
}
