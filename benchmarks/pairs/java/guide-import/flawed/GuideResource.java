package com.example.epg;

import jakarta.ws.rs.*;
import java.io.InputStream;
import javax.xml.stream.*;

@Path("/guide")
public class GuideResource {
    @POST
    @Produces("text/plain")
    public String title(InputStream listing) throws XMLStreamException {
        XMLStreamReader reader = factory().createXMLStreamReader(listing);
        try {
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamConstants.START_ELEMENT && "title".equals(reader.getLocalName())) {
                    return reader.getElementText();
                }
            }
            return "";
        } finally {
            reader.close();
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = XMLInputFactory.newFactory();
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        return factory;
    }
}
