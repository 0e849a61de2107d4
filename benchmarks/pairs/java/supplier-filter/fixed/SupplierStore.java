package com.example.purchasing;

import jakarta.persistence.*;
import java.util.List;
import org.springframework.stereotype.Repository;

@Repository
public class SupplierStore {
    @PersistenceContext
    private EntityManager em;

    public List<Long> inCity(String city, int limit) {
        return em.createQuery("select s.id from Supplier s where s.city = :city", Long.class)
                .setParameter("city", city)
                .setMaxResults(limit)
                .getResultList();
    }
}
