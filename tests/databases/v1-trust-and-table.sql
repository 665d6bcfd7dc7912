BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v1');
CREATE TABLE documents (
	study_id INTEGER NOT NULL, 
	gold BOOLEAN NOT NULL, 
	split TEXT NOT NULL, 
	name TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (study_id, gold, split, name), 
	CONSTRAINT fk_documents_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "documents" VALUES(1,0,'train','1',0,'sport','"friday after today rink omega south and about the"');
INSERT INTO "documents" VALUES(1,0,'train','2',1,'astro','"with some quite very the comet monday alpha north"');
INSERT INTO "documents" VALUES(1,0,'train','3',2,'sport','"south skate the very friday omega about and after"');
INSERT INTO "documents" VALUES(1,0,'train','4',3,'astro','"north today after comet quite very the monday alpha"');
INSERT INTO "documents" VALUES(1,0,'train','5',4,'sport','"about quite friday omega south skate again after with"');
INSERT INTO "documents" VALUES(1,0,'train','6',5,'astro','"comet monday some north with the again alpha about"');
INSERT INTO "documents" VALUES(1,0,'train','7',6,'sport','"the some south puck today quite omega friday after"');
INSERT INTO "documents" VALUES(1,0,'train','8',7,'astro','"today about monday alpha again some north comet with"');
INSERT INTO "documents" VALUES(1,0,'train','9',8,'sport','"the omega skate quite after friday very some south"');
INSERT INTO "documents" VALUES(1,0,'train','10',9,'astro','"alpha north the some today comet about monday and"');
INSERT INTO "documents" VALUES(1,0,'train','11',10,'sport','"with today quite friday omega very puck the south"');
INSERT INTO "documents" VALUES(1,0,'train','12',11,'astro','"alpha today orbit quite north monday after some with"');
INSERT INTO "documents" VALUES(1,0,'test','1',0,'sport','"today south friday puck some omega very again and"');
INSERT INTO "documents" VALUES(1,0,'test','2',1,'astro','"again after alpha north monday some comet very about"');
INSERT INTO "documents" VALUES(1,0,'test','3',2,'sport','"again very south today with omega and friday skate"');
INSERT INTO "documents" VALUES(1,0,'test','4',3,'astro','"comet very monday today alpha north some after again"');
INSERT INTO "documents" VALUES(1,0,'test','5',4,'sport','"very rink omega today quite friday south again after"');
INSERT INTO "documents" VALUES(1,0,'test','6',5,'astro','"moon with today north alpha after monday quite very"');
INSERT INTO "documents" VALUES(1,0,'ood','1',0,'sport','"after again with monday north rink today alpha quite"');
INSERT INTO "documents" VALUES(1,0,'ood','2',1,'astro','"today orbit some about quite omega again south friday"');
INSERT INTO "documents" VALUES(1,0,'ood','3',2,'sport','"puck monday alpha after north the again very with"');
INSERT INTO "documents" VALUES(1,0,'ood','4',3,'astro','"orbit omega again the friday about and some south"');
INSERT INTO "documents" VALUES(1,0,'ood','5',4,'sport','"about some north monday alpha very with again goal"');
INSERT INTO "documents" VALUES(1,0,'ood','6',5,'astro','"omega after today south again friday orbit very the"');
INSERT INTO "documents" VALUES(2,0,'train','1',0,'small','{"size": "0", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'train','2',1,'large','{"size": "13", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','3',2,'small','{"size": "6", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','4',3,'large','{"size": "12", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','5',4,'small','{"size": "5", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','6',5,'large','{"size": "11", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'train','7',6,'small','{"size": "4", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','8',7,'large','{"size": "10", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','9',8,'small','{"size": "3", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','10',9,'large','{"size": "16", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','11',10,'small','{"size": "2", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'train','12',11,'large','{"size": "15", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','13',12,'small','{"size": "1", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','14',13,'large','{"size": "14", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','15',14,'small','{"size": "0", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','16',15,'large','{"size": "13", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'train','17',16,'small','{"size": "6", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','18',17,'large','{"size": "12", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','19',18,'small','{"size": "5", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','20',19,'large','{"size": "11", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','21',20,'small','{"size": "4", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'train','22',21,'large','{"size": "10", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'train','23',22,'small','{"size": "3", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'train','24',23,'large','{"size": "16", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'test','1',0,'small','{"size": "0", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'test','2',1,'large','{"size": "15", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'test','3',2,'small','{"size": "3", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'test','4',3,'large','{"size": "11", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'test','5',4,'small','{"size": "6", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'test','6',5,'large','{"size": "14", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'test','7',6,'small','{"size": "2", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'test','8',7,'large','{"size": "10", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'ood','1',0,'small','{"size": "0", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'ood','2',1,'large','{"size": "12", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'ood','3',2,'small','{"size": "4", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'ood','4',3,'large','{"size": "16", "ward": "west"}');
INSERT INTO "documents" VALUES(2,0,'ood','5',4,'small','{"size": "1", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'ood','6',5,'large','{"size": "13", "ward": ""}');
INSERT INTO "documents" VALUES(2,0,'ood','7',6,'small','{"size": "5", "ward": "east"}');
INSERT INTO "documents" VALUES(2,0,'ood','8',7,'large','{"size": "10", "ward": "east"}');
CREATE TABLE models (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	arm TEXT NOT NULL, 
	path TEXT NOT NULL, 
	edition INTEGER NOT NULL, 
	round INTEGER NOT NULL, 
	parent_id INTEGER, 
	state TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	claimed_until DOUBLE NOT NULL, 
	error TEXT, 
	scores JSON, 
	judgements JSON, 
	basis JSON, 
	portrait JSON, 
	sheet JSON NOT NULL, 
	CONSTRAINT pk_models PRIMARY KEY (id), 
	CONSTRAINT fk_models_parent_id FOREIGN KEY(parent_id) REFERENCES models (id), 
	CONSTRAINT fk_models_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_models_study_id_arm_path_edition UNIQUE (study_id, arm, path, edition)
);
INSERT INTO "models" VALUES(1,1,'crowd','',0,0,NULL,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 0.0, "balanced_accuracy": 0.0, "macro_f1": 0.0, "auc": 0.0, "share:astro": 0.5, "share:sport": 0.5}}','{"belief": {}, "asked_again": []}','[]','{"top_features": {"alpha": 0.7117399570559148, "monday": 0.6956847726584918, "north": 0.685752017418734, "friday": 0.6821011078180294, "omega": 0.6579165414911127, "south": 0.6517221693124383, "comet": 0.6090769711434562, "some": 0.42799438669096385, "after": 0.4225013683581907, "about": 0.3614168676737214, "skate": 0.35099917420163784, "with": 0.3064108066327015, "very": 0.3039630521164961, "puck": 0.29066016102435693, "today": 0.2839610864447905}, "inferred": {}, "examples": []}','{"cards": []}');
INSERT INTO "models" VALUES(2,1,'','topic',0,0,NULL,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 0.833333333333, "balanced_accuracy": 0.833333333333, "macro_f1": 0.828571428571, "auc": 1.0, "share:astro": 0.333333333333, "share:sport": 0.666666666667}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"belief": {}, "asked_again": []}','[]','{"top_features": {"comet": 1.6667748853199809, "skate": 0.9363460114146872, "puck": 0.7380256008370203, "orbit": 0.6535794324444344, "rink": 0.47882947944279014}, "inferred": {}, "examples": []}','{"cards": []}');
INSERT INTO "models" VALUES(3,1,'crowd','1',0,1,1,'collecting',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"cards": [{"document": "4", "label": "astro", "reasons": [{"feature": "comet", "weight": 0.555627703666687, "conditions": []}], "model": "topic", "flipped": null}, {"document": "4", "label": "astro", "reasons": [{"feature": "monday", "weight": 0.08504588156938553, "conditions": []}, {"feature": "alpha", "weight": 0.08436819911003113, "conditions": []}, {"feature": "comet", "weight": 0.08178435266017914, "conditions": []}, {"feature": "north", "weight": 0.07777739316225052, "conditions": []}], "model": "uncleaned", "flipped": null}, {"document": "3", "label": "sport", "reasons": [{"feature": "skate", "weight": 0.2922479510307312, "conditions": []}], "model": "topic", "flipped": null}, {"document": "3", "label": "sport", "reasons": [{"feature": "friday", "weight": 0.06253883987665176, "conditions": []}, {"feature": "south", "weight": 0.06232517957687378, "conditions": []}, {"feature": "omega", "weight": 0.05747656896710396, "conditions": []}, {"feature": "skate", "weight": 0.037349458783864975, "conditions": []}], "model": "uncleaned", "flipped": null}]}');
INSERT INTO "models" VALUES(4,2,'crowd','',0,0,NULL,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}}','{"belief": {}, "asked_again": []}','[]','{"top_features": {"size": 3.7830348807024365, "ward": 0.8474222704592584}, "inferred": {}, "examples": []}','{"cards": []}');
INSERT INTO "models" VALUES(5,2,'crowd','1',0,1,4,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}}','{"belief": {"size": 1.0, "ward": 0.0}, "asked_again": []}','[]','{"top_features": {"size": 3.7960974285628417}, "inferred": {}, "examples": []}','{"cards": [{"document": "1", "label": "small", "reasons": [{"feature": "size", "weight": 0.656842827796936, "conditions": [{"feature": "size", "op": "<", "constant": 4.0}]}, {"feature": "ward", "weight": -0.05366254970431328, "conditions": [{"feature": "ward", "op": "missing", "constant": null}]}], "model": "", "flipped": null}, {"document": "2", "label": "large", "reasons": [{"feature": "size", "weight": 0.6365275979042053, "conditions": [{"feature": "size", "op": ">=", "constant": 13.0}]}, {"feature": "ward", "weight": -0.038102418184280396, "conditions": [{"feature": "ward", "op": "==", "constant": "west"}]}], "model": "", "flipped": null}]}');
INSERT INTO "models" VALUES(6,2,'crowd','2',0,1,4,'grown',1,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:large": 0.5, "share:small": 0.5}}','{"belief": {"size": 1.0, "ward": 1.0}, "asked_again": []}','[]','{"top_features": {"size": 3.7830348807024365, "ward": 0.8474222704592584}, "inferred": {}, "examples": []}','{"cards": [{"document": "1", "label": "small", "reasons": [{"feature": "size", "weight": 0.656842827796936, "conditions": [{"feature": "size", "op": "<", "constant": 4.0}]}, {"feature": "ward", "weight": -0.05366254970431328, "conditions": [{"feature": "ward", "op": "missing", "constant": null}]}], "model": "", "flipped": null}, {"document": "2", "label": "large", "reasons": [{"feature": "size", "weight": 0.6365275979042053, "conditions": [{"feature": "size", "op": ">=", "constant": 13.0}]}, {"feature": "ward", "weight": -0.038102418184280396, "conditions": [{"feature": "ward", "op": "==", "constant": "west"}]}], "model": "", "flipped": null}]}');
INSERT INTO "models" VALUES(7,2,'crowd','1.1',0,2,5,'collecting',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"cards": [{"document": "1", "label": "small", "reasons": [{"feature": "size", "weight": 0.6522567272186279, "conditions": [{"feature": "size", "op": "<", "constant": 4.0}]}], "model": "", "flipped": null}, {"document": "2", "label": "large", "reasons": [{"feature": "size", "weight": 0.6442856788635254, "conditions": [{"feature": "size", "op": ">=", "constant": 13.0}]}], "model": "", "flipped": null}]}');
INSERT INTO "models" VALUES(8,2,'crowd','2.1',0,2,6,'discarded',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"cards": [{"document": "1", "label": "small", "reasons": [{"feature": "ward", "weight": 0.11459656059741974, "conditions": [{"feature": "ward", "op": "missing", "constant": null}]}], "model": "", "flipped": null}, {"document": "2", "label": "large", "reasons": [{"feature": "ward", "weight": 0.09270124137401581, "conditions": [{"feature": "ward", "op": "==", "constant": "west"}]}], "model": "", "flipped": null}]}');
INSERT INTO "models" VALUES(9,2,'crowd','2.1',1,2,6,'collecting',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"cards": [{"document": "1", "label": "small", "reasons": [{"feature": "size", "weight": 0.656842827796936, "conditions": [{"feature": "size", "op": "<", "constant": 4.0}]}, {"feature": "ward", "weight": -0.05366254970431328, "conditions": [{"feature": "ward", "op": "missing", "constant": null}]}], "model": "", "flipped": null}, {"document": "2", "label": "large", "reasons": [{"feature": "size", "weight": 0.6365275979042053, "conditions": [{"feature": "size", "op": ">=", "constant": 13.0}]}, {"feature": "ward", "weight": -0.038102418184280396, "conditions": [{"feature": "ward", "op": "==", "constant": "west"}]}], "model": "", "flipped": null}]}');
CREATE TABLE predictions (
	model_id INTEGER NOT NULL, 
	split TEXT NOT NULL, 
	probabilities BLOB NOT NULL, 
	CONSTRAINT pk_predictions PRIMARY KEY (model_id, split), 
	CONSTRAINT fk_predictions_model_id FOREIGN KEY(model_id) REFERENCES models (id)
);
INSERT INTO "predictions" VALUES(2,'test',X'104A007C89D2B63FBEF67FD0AE25ED3F7F6C3E2E3DF0ED3F069C0C8E167EB03FF8851742D29CB13F410FBDB765CCED3F7F6C3E2E3DF0ED3F069C0C8E167EB03F58575065D20BC13F2AEAAB660BBDEB3FD63F86412386D73F15E03C5FEE3CE43F');
INSERT INTO "predictions" VALUES(2,'ood',X'58575065D20BC13F2AEAAB660BBDEB3F6FEA084A6CBCE93F4556DCD74E0EC93F104A007C89D2B63FBEF67FD0AE25ED3F6FEA084A6CBCE93F4556DCD74E0EC93FD63F86412386D73F15E03C5FEE3CE43F6FEA084A6CBCE93F4556DCD74E0EC93F');
INSERT INTO "predictions" VALUES(1,'test',X'58ECBAD23EFFC03FEA44514B30C0EB3FC97F301A89A5EC3FB5017C2EB7D3BA3FA03781A34A97BF3F0CD98FAB160DEC3F984C93DEA904ED3F3D9B650BB1DAB73FB8A5A6BB97FFBD3F492B8B080D40EC3F6D0349871023EB3F4CF2DBE2BD73C33F');
INSERT INTO "predictions" VALUES(1,'ood',X'514B669A61CFE83FBBD2669679C2CC3F6A25C3E74DA7D03F4B6D1E0C59ACE73FE84A79210F55E73F2F6A0DBDE155D13FCC85FED8CFAACD3F8D5EC0094C95E83FC891F88A5A49EC3FC4713BA82BB5BD3F64E816AC17CAC83FE745FA147ACDE93F');
INSERT INTO "predictions" VALUES(4,'test',X'002EF8E82530503FE9830BEDE7F7EF3FE36EF4B8D2F7EF3F713922178E5A503F80545430B983823FAEAE3E1BF1B5EF3FEC7523FB6DD7EE3F3CA1C84D2089A23F10F1A2E5D524BF3FDEA14B43651BEC3FA8AB0259A7E6EF3F465854FDA658693F00C34D6F07126E3F3DB290F8EDE1EF3FB27A666E34D8EA3F391566462E9FC43F');
INSERT INTO "predictions" VALUES(4,'ood',X'002EF8E82530503FE9830BEDE7F7EF3F0AB0C0989685EF3F82FDD3CF599A8E3FC0F2CD3AE69E963F6A9029CE084BEF3F2BCF9C20B2FCEF3F0EAA8619FB6E3A3F0064CCE65357583FCE990C56D4F3EF3FEB6E100C86C1EF3FBB8AC8F7F93C7F3F40424ED0351FAB3FDC1BFBA20C4EEE3FB27A666E34D8EA3F391566462E9FC43F');
INSERT INTO "predictions" VALUES(5,'test',X'00C830354749443FCEB332AEEDFAEF3FEF31AC563EF3EF3F19229CA75283593FC07B5745480C843F11A2EADECEAFEF3F69D3E148F01CEE3F6EC9E271FB30AE3F7C3484C02471C13FE1F2DECFB6A3EB3F1A76988DF5DFEF3F30F3C4333905703F80F3C4333905703F1976988DF5DFEF3FDAF2DECFB6A3EB3F9A3484C02471C13F');
INSERT INTO "predictions" VALUES(5,'ood',X'00C830354749443FCEB332AEEDFAEF3F24FBC7360F39EF3F7C9B002719DE983F409B002719DE983F26FBC7360F39EF3FCEB332AEEDFAEF3FF5C830354749443F00209CA75283593FF031AC563EF3EF3F10A2EADECEAFEF3F1B7C5745480C843F30C9E271FB30AE3F6DD3E148F01CEE3FDAF2DECFB6A3EB3F9A3484C02471C13F');
INSERT INTO "predictions" VALUES(6,'test',X'002EF8E82530503FE9830BEDE7F7EF3FE36EF4B8D2F7EF3F713922178E5A503F80545430B983823FAEAE3E1BF1B5EF3FEC7523FB6DD7EE3F3CA1C84D2089A23F10F1A2E5D524BF3FDEA14B43651BEC3FA8AB0259A7E6EF3F465854FDA658693F00C34D6F07126E3F3DB290F8EDE1EF3FB27A666E34D8EA3F391566462E9FC43F');
INSERT INTO "predictions" VALUES(6,'ood',X'002EF8E82530503FE9830BEDE7F7EF3F0AB0C0989685EF3F82FDD3CF599A8E3FC0F2CD3AE69E963F6A9029CE084BEF3F2BCF9C20B2FCEF3F0EAA8619FB6E3A3F0064CCE65357583FCE990C56D4F3EF3FEB6E100C86C1EF3FBB8AC8F7F93C7F3F40424ED0351FAB3FDC1BFBA20C4EEE3FB27A666E34D8EA3F391566462E9FC43F');
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_secrets PRIMARY KEY (name)
);
CREATE TABLE slots (
	model_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	task_id INTEGER, 
	CONSTRAINT pk_slots PRIMARY KEY (model_id, number), 
	CONSTRAINT fk_slots_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_slots_task_id FOREIGN KEY(task_id) REFERENCES tasks (id), 
	CONSTRAINT uq_slots_task_id UNIQUE (task_id)
);
INSERT INTO "slots" VALUES(3,0,1);
INSERT INTO "slots" VALUES(3,1,2);
INSERT INTO "slots" VALUES(3,2,3);
INSERT INTO "slots" VALUES(3,3,4);
INSERT INTO "slots" VALUES(5,0,5);
INSERT INTO "slots" VALUES(6,0,7);
INSERT INTO "slots" VALUES(7,0,8);
INSERT INTO "slots" VALUES(9,0,NULL);
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	simulated BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	settings JSON NOT NULL, 
	folder TEXT NOT NULL, 
	classes JSON NOT NULL, 
	hashes JSON NOT NULL, 
	n_leaked JSON NOT NULL, 
	lists JSON NOT NULL, 
	versions JSON NOT NULL, 
	secret TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	listing JSON NOT NULL, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(1,'trust',0,'running','{"name": "trust", "seed": 0, "question": null, "note": null, "data": {"dataset": null, "train": "DataFrame 1 (train)", "test": "DataFrame 2 (test)", "ood": "DataFrame 3 (ood)", "text": "text", "label": "label", "test_share": 0.25, "domain": null, "ood_domains": [], "sheet": null, "keep_leaked": false, "table": false, "ignore": [], "categorical": [], "decimal": "."}, "model": {"kind": "logistic", "features": "tfidf", "ngrams": 1, "params": {}}, "gold": [{"name": "topic", "keep": "relevant.txt", "remove": null, "patterns": null, "train": null, "accuracy": null}], "arm": [{"samples": 300, "kernel_width": null, "distance": null, "selection": "highest-weights", "name": "crowd", "branches": [1], "workers": 4, "documents": 2, "words": 4, "explainer": "lime", "pick": "submodular", "show": "train", "supporting_only": false, "pool": 1000, "aggregate": "majority", "effect": "remove", "embeddings": null, "weigh_documents": true, "control": null, "min_recall": 0.05, "task": "trust", "compare": ["topic", "uncleaned"]}], "crowd": {"tasks": 1, "same_path": false, "lease_minutes": 10.0, "wait_minutes": 12.0, "attention_checks": 0, "min_seconds": 0.0, "joins_per_minute": 300}, "quiz": [], "survey": [], "recruitment": {"platform": "link", "id_parameter": null, "session_parameter": null, "study_parameter": null, "study_id": null, "participants": null, "codes": {}, "return_urls": {}, "minutes": 6.0, "reward": null, "budget": null, "public_url": null, "project": null}, "simulate": {"relevant": "relevant.txt", "error": 0.0, "skill_spread": 0.0, "spammers": 0.0, "dropouts": 0.0, "misjudged": 0.0}, "wording": {}}','.','["astro", "sport"]','{"train": "221b311786284e9c4929116d6f71de14545d91a873a02cb5ba8b7eac5d3fc3e5", "test": "6832e6e6918c6970b2965646cdb0ccefaaa09fe023fe3a14914810101d858705", "ood": "66f037de6d0248ba504c0c8da5d29c1ff4856956a3515465e3be91253624a5b7", "list relevant.txt": "eaf06ad073402fb71576abd00f01e338753fa0cc9b9a257c9ea021047a214d6d"}','{"test": 0, "ood": 0}','{"relevant.txt": ["rocket", "orbit", "moon", "comet", "puck", "rink", "goal", "skate"]}','{"crowdclean": "0.1.0", "scikit-learn": "1.9.1", "numpy": "2.4.6", "scipy": "1.17.1", "pandas": "3.1.2", "icu4py": "1.2.0"}','fixture',1000000.0,'{}');
INSERT INTO "studies" VALUES(2,'table',0,'running','{"name": "table", "seed": 0, "question": null, "note": null, "data": {"dataset": null, "train": "DataFrame 1 (train)", "test": "DataFrame 2 (test)", "ood": "DataFrame 3 (ood)", "text": "text", "label": "label", "test_share": 0.25, "domain": null, "ood_domains": [], "sheet": null, "keep_leaked": false, "table": true, "ignore": [], "categorical": [], "decimal": "."}, "model": {"kind": "logistic", "features": "tfidf", "ngrams": 1, "params": {}}, "gold": [], "arm": [{"samples": 300, "kernel_width": null, "distance": null, "selection": "highest-weights", "name": "crowd", "branches": [2, 1], "workers": 1, "documents": 2, "words": 4, "explainer": "lime", "pick": "submodular", "show": "train", "supporting_only": false, "pool": 1000, "aggregate": "majority", "effect": "remove", "embeddings": null, "weigh_documents": true, "control": null, "min_recall": 0.05, "task": "clean", "compare": null}], "crowd": {"tasks": 1, "same_path": false, "lease_minutes": 10.0, "wait_minutes": 12.0, "attention_checks": 0, "min_seconds": 0.0, "joins_per_minute": 300}, "quiz": [], "survey": [], "recruitment": {"platform": "link", "id_parameter": null, "session_parameter": null, "study_parameter": null, "study_id": null, "participants": null, "codes": {}, "return_urls": {}, "minutes": 6.0, "reward": null, "budget": null, "public_url": null, "project": null}, "simulate": {"relevant": null, "error": 0.0, "skill_spread": 0.0, "spammers": 0.0, "dropouts": 0.0, "misjudged": 0.0}, "wording": {}}','.','["large", "small"]','{"train": "6995a62a48e4a953f1241aa07e1473f467af9c033566b1afca91bc9c231d8dab", "test": "1bf0d4ccb8638c641c4ee1c198bd40091983c24ff290ee6bfa96b3f42e6c3a58", "ood": "aa0a2f62a575010c7570ad1d06ba8d1e1c5a57b9e4143957ef2c005c9b28a10c"}','{"test": 0, "ood": 0}','{}','{"crowdclean": "0.1.0", "scikit-learn": "1.9.1", "numpy": "2.4.6", "scipy": "1.17.1", "pandas": "3.1.2", "icu4py": "1.2.0"}','fixture',1000000.0,'{}');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	model_id INTEGER NOT NULL, 
	worker_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	leased_at DOUBLE NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	submitted_at DOUBLE, 
	draft JSON NOT NULL, 
	remark TEXT, 
	CONSTRAINT pk_tasks PRIMARY KEY (id), 
	CONSTRAINT fk_tasks_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_tasks_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_tasks_worker_id FOREIGN KEY(worker_id) REFERENCES workers (id), 
	CONSTRAINT uq_tasks_worker_id_model_id UNIQUE (worker_id, model_id), 
	CONSTRAINT uq_tasks_worker_id_number UNIQUE (worker_id, number)
);
INSERT INTO "tasks" VALUES(1,1,3,1,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(2,1,3,2,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(3,1,3,3,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(4,1,3,4,1,'leased',1000000.0,1000600.0,NULL,'{}',NULL);
INSERT INTO "tasks" VALUES(5,2,5,5,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(6,2,6,6,1,'excluded',1000000.0,1000600.0,1000000.0,'{}','careless');
INSERT INTO "tasks" VALUES(7,2,6,7,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(8,2,7,8,1,'leased',1000000.0,1000600.0,NULL,'{"vetoes": ["size"], "checks": [], "step": ["1"]}',NULL);
CREATE TABLE votes (
	task_id INTEGER NOT NULL, 
	feature TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	CONSTRAINT pk_votes PRIMARY KEY (task_id, feature), 
	CONSTRAINT fk_votes_task_id FOREIGN KEY(task_id) REFERENCES tasks (id)
);
INSERT INTO "votes" VALUES(1,'topic','keep');
INSERT INTO "votes" VALUES(1,'uncleaned','veto');
INSERT INTO "votes" VALUES(2,'topic','keep');
INSERT INTO "votes" VALUES(2,'uncleaned','veto');
INSERT INTO "votes" VALUES(3,'topic','veto');
INSERT INTO "votes" VALUES(3,'uncleaned','keep');
INSERT INTO "votes" VALUES(5,'size','keep');
INSERT INTO "votes" VALUES(5,'ward','veto');
INSERT INTO "votes" VALUES(6,'size','veto');
INSERT INTO "votes" VALUES(6,'ward','keep');
INSERT INTO "votes" VALUES(7,'size','keep');
INSERT INTO "votes" VALUES(7,'ward','keep');
CREATE TABLE workers (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	participant TEXT, 
	session TEXT, 
	stage TEXT NOT NULL, 
	outcome TEXT, 
	n_quiz_tries INTEGER NOT NULL, 
	survey JSON NOT NULL, 
	exclusion TEXT, 
	joined_at DOUBLE NOT NULL, 
	waiting_since DOUBLE, 
	platform_status TEXT, 
	approved_at DOUBLE, 
	CONSTRAINT pk_workers PRIMARY KEY (id), 
	CONSTRAINT fk_workers_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_workers_study_id_number UNIQUE (study_id, number), 
	CONSTRAINT uq_workers_study_id_participant UNIQUE (study_id, participant)
);
INSERT INTO "workers" VALUES(1,1,1,'hQ5SoeO9iE7nPkZmdEeEBg',NULL,NULL,'exit','done',0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(2,1,2,'QQxma2U0bsHPkFC7Naa9vw',NULL,NULL,'exit','done',0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(3,1,3,'cJ6JlKriar5bKzpGsBm7OA',NULL,NULL,'exit','done',0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(4,1,4,'K7Y2OFLQbONS0j9PAW4IQg',NULL,NULL,'task',NULL,0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(5,2,1,'oTouqmLZYl9_XneTbZHNDg',NULL,NULL,'exit','done',0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(6,2,2,'GlCKBTITFs_Y5N1RjNZk-w',NULL,NULL,'exit','done',0,'{}','careless',1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(7,2,3,'_bBSLXh09ObEBe1ctobVQA',NULL,NULL,'exit','done',0,'{}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(8,2,4,'JHSklhW8-LEOZgTUIQvQyw',NULL,NULL,'task',NULL,0,'{}',NULL,1000000.0,NULL,NULL,NULL);
CREATE INDEX ix_models_state_study_id ON models (state, study_id);
CREATE INDEX ix_tasks_model_id ON tasks (model_id);
CREATE INDEX ix_tasks_study_id_state ON tasks (study_id, state);
CREATE INDEX ix_slots_task_id_model_id ON slots (task_id, model_id);
COMMIT;
